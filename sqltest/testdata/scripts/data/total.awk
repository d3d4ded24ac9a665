$1 != key && NR > 1 { print key "\t" seen; seen = "" }
{ key = $1; seen = seen $2 }
END { if (NR) print key "\t" seen }
