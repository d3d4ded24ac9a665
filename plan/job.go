package plan

// Job is one or more plans, cut into stages.
type Job struct {
	// Roots are the plans. The rows of Roots[i] go to output i.
	Roots []Node
	// Stages come after the stages that they need.
	Stages []*Stage
	// Estimates holds the rows that the optimiser expects of nodes. It may be nil.
	Estimates map[Node]float64
}

// Stage is the work that fills one sink. Workers take morsels of its pipelines'
// sources, and push each through the pipeline's steps.
type Stage struct {
	ID    int // from 1
	Needs []*Stage
	// Pipelines are in the order of their rows. A union makes several.
	Pipelines []Pipeline
	// Columns are what the sink receives.
	Columns []*Column
	Sink    Sink
}

// Pipeline is a source of rows and the operators that they stream through.
type Pipeline struct {
	// Source is a *Scan, *Values or *SharedScan, or the node of a needed stage's sink.
	// A *Join stands for the right rows that it gives once the earlier pipelines have ended.
	Source Node
	Steps  []Step
}

// Step is a streaming operator. A *Join stands for its probe.
type Step struct {
	Node Node
	// Branch says which input of a *Union the rows come from.
	Branch int
}

// Sink is where a stage's rows go: to Node, to Shared, or else to the job's Output.
type Sink struct {
	// Node is an *Aggregate, *Sort, *Limit, *Distribute or *Window that gathers its
	// input, or a *Join that builds its right side.
	Node   Node
	Shared *Shared
	Output int
	// Limit, if set, bounds the rows that come out of a *Sort or go to Output.
	Limit *Limit
}
