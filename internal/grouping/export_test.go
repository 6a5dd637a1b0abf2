package grouping

// Regroup runs the first half of a pass alone.
var Regroup = (*Worker).regroup
