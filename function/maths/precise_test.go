package maths

import (
	"cmp"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestPowersAreNearlyAlwaysTheNearestDouble(t *testing.T) {
	const tries = 5000
	r, misses := rand.New(rand.NewPCG(1, 2)), 0
	for range tries {
		x, eighths := math.Exp(r.NormFloat64()*3), r.IntN(161)-80
		root, exact := new(big.Float).SetPrec(200).SetFloat64(x), new(big.Float).SetPrec(200).SetInt64(1)
		root.Sqrt(root).Sqrt(root).Sqrt(root)
		for range max(eighths, -eighths) {
			exact.Mul(exact, root)
		}
		if eighths < 0 {
			exact.Quo(big.NewFloat(1), exact)
		}
		want, _ := exact.Float64()
		if got := power(x, float64(eighths)/8); math.Nextafter(want, got) != got {
			t.Fatalf("pow(%v, %d/8) = %v, want %v", x, eighths, got, want)
		} else if got != want {
			misses++
		}
	}
	if misses > tries/100 {
		t.Errorf("%d of %d powers are one step from the nearest double", misses, tries)
	}
}

func TestSpecialPowersAreIEEEs(t *testing.T) {
	edges := []float64{0, math.Copysign(0, -1), 1, -1, 2, -2, 0.5, math.Inf(1), math.Inf(-1), math.NaN(), 1 << 40, 0x1p-1070}
	for _, x := range edges {
		for _, y := range edges {
			if got, want := power(x, y), math.Pow(x, y); cmp.Compare(got, want) != 0 {
				t.Errorf("pow(%v, %v) = %v, want %v", x, y, got, want)
			}
		}
	}
}
