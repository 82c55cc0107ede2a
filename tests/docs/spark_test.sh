#!/usr/bin/env bash
# Compiles the manual's examples for Spark, and runs them on a local one. Usage: spark_test.sh STAGE SPARK SOURCE
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
class_path="$1/docs/examples.jar:$1/java/culvert.jar:$2/culvert-spark-sample.jar:$2/jars/*:$work"
javac -encoding UTF-8 -proc:none -cp "$class_path" -d . "$3"
export LD_LIBRARY_PATH=$1/lib SPARK_LOCAL_IP=127.0.0.1
java -cp "$class_path" --add-opens=java.base/{sun.nio.ch,java.nio,java.lang.invoke}=ALL-UNNAMED \
  -Djava.io.tmpdir="$work" -Dspark.ui.enabled=false -Dspark.log.level=WARN \
  culvert.samples.spark.SparkExamples
