package maths

import "math"

// Java's powers, sines and the like are nearly always the nearest double, and Go's often are not,
// which users would see: pow(27, 1/3) has to be 3. So they are worked out in twice the precision.

// twofold is the sum of a double and its rounding error.
type twofold struct{ high, low float64 }

var (
	ln2    = twofold{math.Ln2, 2.3190468138462996e-17}
	log10E = twofold{math.Log10E, 1.098319650216765e-17}
)

// smallest is where a low part begins to lose digits.
const smallest = 1e-290

// largestExponent keeps e^x well within the range of a double.
const largestExponent = 700

func (a twofold) plus(b twofold) twofold {
	sum := a.high + b.high
	part := sum - a.high
	return normalized(sum, (a.high-(sum-part))+(b.high-part)+(a.low+b.low))
}

func (a twofold) times(b twofold) twofold {
	product := float64(a.high * b.high)
	return normalized(product, math.FMA(a.high, b.high, -product)+(a.high*b.low+a.low*b.high))
}

func (a twofold) inverse() twofold {
	guess := 1 / a.high
	return normalized(guess, guess*(math.FMA(-guess, a.high, 1)-guess*a.low))
}

func normalized(large, small float64) twofold {
	sum := large + small
	return twofold{sum, small - (sum - large)}
}

func power(x, y float64) float64 {
	switch {
	case y == 2:
		return x * x
	case math.Abs(x) < smallest || x == 1:
		return math.Pow(x, y)
	}
	whole, fraction := math.Modf(y)
	result := wholePower(x, int(min(math.Abs(whole), math.MaxInt32)))
	if y < 0 {
		result = result.inverse()
	}
	if fraction != 0 {
		result = result.times(exponential(naturalLog(x).times(twofold{high: fraction})))
	}
	// The low parts are lost at both ends of the range, and NaN stands for every special case.
	if math.Abs(y) < math.MaxInt32 && math.Abs(result.high) > smallest && !math.IsInf(result.high, 0) {
		return result.high
	}
	return math.Pow(x, y)
}

func wholePower(x float64, n int) twofold {
	result := twofold{high: 1}
	for square := (twofold{high: x}); n > 0; square, n = square.times(square), n>>1 {
		if n&1 == 1 {
			result = result.times(square)
		}
	}
	return result
}

// naturalLog corrects math.Log by one step of Newton's method.
func naturalLog(x float64) twofold {
	guess := math.Log(x)
	residual := exponential(twofold{high: -guess}).times(twofold{high: x}).plus(twofold{high: -1})
	return residual.plus(twofold{high: guess})
}

// stepsOfTwo has 2^(k/64) for each k.
var stepsOfTwo = func() (steps [64]twofold) {
	steps[0].high = 1
	for k := 1; k < len(steps); k++ {
		steps[k] = steps[k-1].times(twofold{1.0108892860517005, -1.5234778603368577e-17})
	}
	return steps
}()

// exponential takes out a power of 2^(1/64), and sums the Taylor series of the small rest.
// It is NaN where the result would be out of range.
func exponential(z twofold) twofold {
	if math.Abs(z.high) >= largestExponent || math.IsNaN(z.high) {
		return twofold{high: math.NaN()}
	}
	steps := math.RoundToEven(z.high * (64 / math.Ln2))
	r := math.FMA(-steps, ln2.high/64, z.high) // which is exact
	lost := z.low - steps*(ln2.low/64)
	tail := r * r * (1.0/2 + r*(1.0/6+r*(1.0/24+r*(1.0/120+r*(1.0/720+r*(1.0/5040))))))
	step, twos := stepsOfTwo[int(steps)&63], math.Float64frombits(uint64(int(steps)>>6+1023)<<52)
	sum := step.plus(step.times(twofold{r, tail + lost*(1+r)}))
	return twofold{sum.high * twos, sum.low * twos}
}

// halfPi is π/2 to 160 bits.
var halfPi = [...]float64{math.Pi / 2, 6.123233995736766e-17, -1.4973849048591698e-33}

// sine returns that of x plus so many quarter turns.
func sine(x float64, quarters int) twofold {
	turns, rest := math.Round(x/halfPi[0]), twofold{high: x}
	for _, part := range halfPi {
		rest = rest.plus(twofold{high: -turns}.times(twofold{high: part}))
	}
	quarters += int(turns)
	// The series for sine and cosine differ only in their first term and their factorials.
	first, n := rest, 2.0
	if quarters&1 == 1 {
		first, n = twofold{high: 1}, 1
	}
	square, tail := rest.times(rest), 0.0
	for k := n + 16; k > n; k -= 2 {
		tail = (1 + tail) * (-square.high / (k * (k + 1)))
	}
	second := first.times(square).times(twofold{high: -n * (n + 1)}.inverse())
	sum := twofold{high: second.high * tail}.plus(second).plus(first)
	if quarters&2 != 0 {
		return twofold{-sum.high, -sum.low}
	}
	return sum
}

// within uses precise for arguments below limit in size, and rough for the others.
func within(limit float64, precise func(float64) twofold, rough func(float64) float64) func(float64) float64 {
	return func(x float64) float64 {
		if size := math.Abs(x); size > smallest && size < limit {
			return precise(x).high
		}
		return rough(x)
	}
}

const largestAngle = 1 << 40

var (
	sin   = within(largestAngle, func(x float64) twofold { return sine(x, 0) }, math.Sin)
	cos   = within(largestAngle, func(x float64) twofold { return sine(x, 1) }, math.Cos)
	tan   = within(largestAngle, func(x float64) twofold { return sine(x, 0).times(sine(x, 1).inverse()) }, math.Tan)
	exp   = within(largestExponent, func(x float64) twofold { return exponential(twofold{high: x}) }, math.Exp)
	log10 = within(1/smallest, func(x float64) twofold { return naturalLog(x).times(log10E) }, math.Log10)
)
