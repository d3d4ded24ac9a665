package aggregate

import (
	"slices"

	"hs2d/data/types"
	"hs2d/function"
)

// Functions declares the aggregates.
var Functions = slices.Concat(basic, statistical, distributions)

// The rows of the examples.
const (
	overNumbers = " from (select explode(array(1, 2, 2, 7, null)) as x) t"
	overPairs   = " from (select stack(4, 1, 2, 2, 4, 3, 9, 4, cast(null as int)) as (x, y)) t"
)

func example(sql, want string) []function.Example { return []function.Example{{SQL: sql, Want: want}} }

var basic = []*function.Function{
	{
		Name: "count", Class: function.GenericUDF + "GenericUDAFCount", Usage: "count(*), count([DISTINCT] x[, ...])",
		Doc:       "Counts all rows, or those in which no argument is NULL.",
		Examples:  example("count(*), count(x), count(distinct x)"+overNumbers, "5\t4\t3"),
		Aggregate: bindCount,
	},
	{
		Name: "sum", Class: function.GenericUDF + "GenericUDAFSum", Usage: "sum(x)",
		Doc:       "Adds the values that are not NULL. Integers give a bigint, which wraps around; a decimal gains ten digits, and is NULL if it overflows.",
		Examples:  example("sum(x)"+overNumbers, "12"),
		Aggregate: unnumbered(bindSum),
	},
	{
		Name: "avg", Class: function.GenericUDF + "GenericUDAFAverage", Usage: "avg(x)",
		Doc:       "Returns the mean of the values that are not NULL: a double, or a decimal with four more digits after the point.",
		Examples:  example("avg(x)"+overNumbers, "3.0"),
		Aggregate: unnumbered(bindAverage),
	},
	{
		Name: "min", Class: function.GenericUDF + "GenericUDAFMin", Usage: "min(x)",
		Doc:       "Returns the least value that is not NULL. Structs and arrays compare member by member.",
		Examples:  example("min(x)"+overNumbers, "1"),
		Aggregate: unnumbered(lowest.bind),
	},
	{
		Name: "max", Class: function.GenericUDF + "GenericUDAFMax", Usage: "max(x)",
		Doc:       "Returns the greatest value that is not NULL. Structs and arrays compare member by member.",
		Examples:  example("max(x)"+overNumbers, "7"),
		Aggregate: unnumbered(highest.bind),
	},
}

const regression = function.GenericUDF + "GenericUDAFBinarySetFunctions$"

var statistical = []*function.Function{
	{
		Name: "variance", Aliases: []string{"var_pop"}, Class: function.GenericUDF + "GenericUDAFVariance", Usage: "variance(x)",
		Doc:       "Returns the variance of a whole population.",
		Examples:  example("variance(x)"+overNumbers, "5.5"),
		Aggregate: spread.gives(per(squares, 0)),
	},
	{
		Name: "var_samp", Class: function.GenericUDF + "GenericUDAFVarianceSample", Usage: "var_samp(x)",
		Doc:       "Returns the variance of a sample, or NULL for fewer than two values.",
		Examples:  example("round(var_samp(x), 3)"+overNumbers, "7.333"),
		Aggregate: spread.gives(per(squares, 1)),
	},
	{
		Name: "std", Aliases: []string{"stddev", "stddev_pop"}, Class: function.GenericUDF + "GenericUDAFStd", Usage: "std(x)",
		Doc:       "Returns the standard deviation of a whole population.",
		Examples:  example("round(stddev(x), 3)"+overNumbers, "2.345"),
		Aggregate: spread.gives(rootOf(per(squares, 0))),
	},
	{
		Name: "stddev_samp", Class: function.GenericUDF + "GenericUDAFStdSample", Usage: "stddev_samp(x)",
		Doc:       "Returns the standard deviation of a sample, or NULL for fewer than two values.",
		Examples:  example("round(stddev_samp(x), 3)"+overNumbers, "2.708"),
		Aggregate: spread.gives(rootOf(per(squares, 1))),
	},
	{
		Name: "covar_pop", Class: function.GenericUDF + "GenericUDAFCovariance", Usage: "covar_pop(x, y)",
		Doc:       "Returns the covariance of a whole population, over the pairs that hold no NULL.",
		Examples:  example("round(covar_pop(x, y), 3)"+overPairs, "2.333"),
		Aggregate: jointSpread.gives(per(products, 0)),
	},
	{
		Name: "covar_samp", Class: function.GenericUDF + "GenericUDAFCovarianceSample", Usage: "covar_samp(x, y)",
		Doc:       "Returns the covariance of a sample, or NULL for fewer than two pairs.",
		Examples:  example("covar_samp(x, y)"+overPairs, "3.5"),
		Aggregate: jointSpread.gives(per(products, 1)),
	},
	{
		Name: "corr", Class: function.GenericUDF + "GenericUDAFCorrelation", Usage: "corr(x, y)",
		Doc:       "Returns Pearson's correlation coefficient, or NULL if either argument does not vary.",
		Examples:  example("round(corr(x, y), 3)"+overPairs, "0.971"),
		Aggregate: jointSpread.gives(correlation),
	},
	{
		Name: "regr_count", Class: regression + "RegrCount", Usage: "regr_count(y, x)",
		Doc:       "Counts the pairs that hold no NULL, which are the ones that every regr_ function uses.",
		Examples:  example("regr_count(y, x)"+overPairs, "3"),
		Aggregate: ofPairs(0, bindCount),
	},
	{
		Name: "regr_avgx", Class: regression + "RegrAvgX", Usage: "regr_avgx(y, x)",
		Doc:       "Returns the mean of x.",
		Examples:  example("regr_avgx(y, x)"+overPairs, "2.0"),
		Aggregate: ofPairs(1, bindAverage),
	},
	{
		Name: "regr_avgy", Class: regression + "RegrAvgY", Usage: "regr_avgy(y, x)",
		Doc:       "Returns the mean of y.",
		Examples:  example("regr_avgy(y, x)"+overPairs, "5.0"),
		Aggregate: ofPairs(0, bindAverage),
	},
	{
		Name: "regr_slope", Class: regression + "RegrSlope", Usage: "regr_slope(y, x)",
		Doc:       "Returns the slope of the least-squares line, or NULL if x does not vary.",
		Examples:  example("regr_slope(y, x)"+overPairs, "3.5"),
		Aggregate: jointSpread.gives(slope),
	},
	{
		Name: "regr_intercept", Class: regression + "RegrIntercept", Usage: "regr_intercept(y, x)",
		Doc:       "Returns y where the least-squares line has x = 0.",
		Examples:  example("regr_intercept(y, x)"+overPairs, "-2.0"),
		Aggregate: jointSpread.gives(intercept),
	},
	{
		Name: "regr_r2", Class: regression + "RegrR2", Usage: "regr_r2(y, x)",
		Doc:       "Returns the share of y's variance that the least-squares line explains.",
		Examples:  example("round(regr_r2(y, x), 3)"+overPairs, "0.942"),
		Aggregate: jointSpread.gives(determination),
	},
	{
		Name: "regr_sxx", Class: regression + "RegrSXX", Usage: "regr_sxx(y, x)",
		Doc:       "Returns the sum of the squared distances of x from its mean.",
		Examples:  example("regr_sxx(y, x)"+overPairs, "2.0"),
		Aggregate: jointSpread.gives(just(squaresX)),
	},
	{
		Name: "regr_syy", Class: regression + "RegrSYY", Usage: "regr_syy(y, x)",
		Doc:       "Returns the sum of the squared distances of y from its mean.",
		Examples:  example("regr_syy(y, x)"+overPairs, "26.0"),
		Aggregate: jointSpread.gives(just(squaresY)),
	},
	{
		Name: "regr_sxy", Class: regression + "RegrSXY", Usage: "regr_sxy(y, x)",
		Doc:       "Returns the sum of the products of the distances of x and y from their means.",
		Examples:  example("regr_sxy(y, x)"+overPairs, "7.0"),
		Aggregate: jointSpread.gives(just(products)),
	},
}

var distributions = []*function.Function{
	{
		Name: "collect_list", Class: function.GenericUDF + "GenericUDAFCollectList", Usage: "collect_list(x)",
		Doc:       "Returns an array of the values that are not NULL, in the order of their rows.",
		Examples:  example("collect_list(x)"+overNumbers, "[1,2,2,7]"),
		Aggregate: bindCollect(false),
	},
	{
		Name: "collect_set", Class: function.GenericUDF + "GenericUDAFCollectSet", Usage: "collect_set(x)",
		Doc:       "Returns an array of the distinct values that are not NULL, in the order they first appear.",
		Examples:  example("collect_set(x)"+overNumbers, "[1,2,7]"),
		Aggregate: bindCollect(true),
	},
	{
		Name: "approx_distinct", Class: function.GenericUDF + "GenericUDAFApproximateDistinct", Usage: "approx_distinct(x)",
		Doc:       "Estimates how many distinct values there are, in 16 KiB for each group. It is exact up to 1,024, and then has a standard error of 0.8%.",
		Examples:  example("approx_distinct(x)"+overNumbers, "3"),
		Aggregate: unnumbered(bindApproxDistinct),
	},
	{
		Name: "percentile", Class: function.UDF + "UDAFPercentile", Usage: "percentile(n, fraction | array(fraction, ...))",
		Doc:       "Returns exact percentiles of integers, interpolating between neighbours. A fraction is from 0 to 1.",
		Examples:  example("percentile(x, 0.5), percentile(x, array(0.25, 1))"+overNumbers, "2.0\t[1.75,7.0]"),
		Aggregate: percentileRule(interpolated).over(types.BigInt),
	},
	{
		Name: "percentile_cont", Class: function.GenericUDF + "GenericUDAFPercentileCont", Usage: "percentile_cont(x, fraction), percentile_cont(fraction) WITHIN GROUP (ORDER BY x)",
		Doc:       "Is percentile for numbers of any type.",
		Examples:  example("percentile_cont(x / 2, 0.75)"+overNumbers, "1.625"),
		Aggregate: percentileRule(interpolated).over(types.Double),
	},
	{
		Name: "percentile_disc", Class: function.GenericUDF + "GenericUDAFPercentileDisc", Usage: "percentile_disc(x, fraction), percentile_disc(fraction) WITHIN GROUP (ORDER BY x)",
		Doc:       "Returns the least value that has at least the given fraction of the values at or below it.",
		Examples:  example("percentile_disc(x, 0.8)"+overNumbers, "7.0"),
		Aggregate: percentileRule(discrete).over(types.Double),
	},
	{
		Name: "percentile_approx", Class: function.GenericUDF + "GenericUDAFPercentileApprox", Usage: "percentile_approx(x, fraction | array(fraction, ...)[, bins])",
		Doc:       "Estimates percentiles from a histogram of 10,000 bins, or as many as given.",
		Examples:  example("percentile_approx(x, 0.5)"+overNumbers, "1.5"),
		Aggregate: unnumbered(bindApproxPercentile),
	},
	{
		Name: "histogram_numeric", Class: function.GenericUDF + "GenericUDAFHistogramNumeric", Usage: "histogram_numeric(x, bins)",
		Doc:       "Returns a histogram of unevenly spaced bins, each with its centre x and its count y.",
		Examples:  example("histogram_numeric(x, 3)"+overNumbers, `[{"x":1.0,"y":1.0},{"x":2.0,"y":2.0},{"x":7.0,"y":1.0}]`),
		Aggregate: unnumbered(bindHistogram),
	},
	{
		Name: "ngrams", Class: function.GenericUDF + "GenericUDAFnGrams", Usage: "ngrams(sentences, n, k[, precision])",
		Doc:       "Returns the k commonest runs of n words, with their counts. It takes an array of words, or an array of those. Counts are exact whatever the precision.",
		Examples:  example("ngrams(split('to be or not to be', ' '), 2, 1)", `[{"ngram":["to","be"],"estfrequency":2.0}]`),
		Aggregate: bindNgrams(readLength),
	},
	{
		Name: "context_ngrams", Class: function.GenericUDF + "GenericUDAFContextNGrams", Usage: "context_ngrams(sentences, context, k[, precision])",
		Doc:       "Returns the k commonest ways in which the NULLs of context, an array of words, are filled.",
		Examples:  example("context_ngrams(split('to be or not to be', ' '), array('to', null), 5)", `[{"ngram":["be"],"estfrequency":2.0}]`),
		Aggregate: bindNgrams(readContext),
	},
}
