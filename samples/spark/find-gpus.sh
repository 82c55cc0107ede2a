#!/usr/bin/env bash
# Spark's discovery script for GPUs. It asks Culvert, so each address is the number in a device's id on this machine.
# The jar is the one that CULVERT_JAR names, or else culvert.jar beside this script.
set -euo pipefail
jar=${CULVERT_JAR:-$(dirname "${BASH_SOURCE[0]}")/culvert.jar}
addresses=$("${JAVA_HOME:+$JAVA_HOME/bin/}java" -jar "$jar" | sed -n 's/^cuda:\([0-9]*\)$/"\1"/p' | paste -sd ,)
echo "{\"name\": \"gpu\", \"addresses\": [$addresses]}"
