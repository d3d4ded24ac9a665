// Bench races hs2d against DuckDB, and optionally Spark's Thrift Server, and prints the
// times side by side with their ratios. docs/benchmarks.md says how to install the peers.
//
// A race is a list of statements that each engine runs in turn, alone on the machine.
// The servers are real processes, timed from sending a statement to holding its last row;
// DuckDB is timed inside its own process. TPC data and queries come from DuckDB's generators
// at run time, and every answer is checked against DuckDB's.
package main
