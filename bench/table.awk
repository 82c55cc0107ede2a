# Prints a benchmark TSV as a table. Each of Culvert's rows is compared with the first other row of its case.
BEGIN { FS = "\t"; row = "%-18s %-10s %12s  %s\n"; printf row, "case", "contender", "median", "speed" }

function readable(ns) {
    if (ns >= 1e9) return sprintf("%.2f s", ns / 1e9)
    if (ns >= 1e6) return sprintf("%.2f ms", ns / 1e6)
    if (ns >= 1e3) return sprintf("%.2f us", ns / 1e3)
    return sprintf("%.0f ns", ns)
}

NR > 1 {
    ours = $2 == "c" || $2 == "java" || $2 == "csharp"
    if (!ours && !($1 in peer)) { peer[$1] = $2; time[$1] = $3 }
    printf row, $1, $2, readable($3), (ours && $1 in peer ? sprintf("%.2fx %s", time[$1] / $3, peer[$1]) : "")
}
