# Prints a benchmark TSV as a table. Rows are compared with their case's baseline or, failing that, its first peer.
BEGIN { FS = "\t"; row = "%-28s %-10s %12s  %s\n"; printf row, "case", "contender", "median", "speed" }

function readable(ns) {
    if (ns >= 1e9) return sprintf("%.2f s", ns / 1e9)
    if (ns >= 1e6) return sprintf("%.2f ms", ns / 1e6)
    if (ns >= 1e3) return sprintf("%.2f us", ns / 1e3)
    return sprintf("%.0f ns", ns)
}

NR > 1 {
    ours = $2 == "c" || $2 == "java" || $2 == "csharp"
    if (!($1 in rows)) order[++cases] = $1
    if (!ours && !($1 in peer)) { peer[$1] = $2; time[$1] = $3 }
    speed = $1 in peer && $2 != peer[$1] ? sprintf("%.2fx %s", time[$1] / $3, peer[$1]) : ""
    rows[$1] = rows[$1] sprintf(row, $1, $2, readable($3), speed)
}

END { for (i = 1; i <= cases; i++) printf "%s", rows[order[i]] }
