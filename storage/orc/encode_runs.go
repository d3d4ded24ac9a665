package orc

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"hs2d/data/vector"
)

// splitRuns cuts values into runs of at least minRepeats equal ones and the literals
// between, each no longer than its limit, and passes them on in order.
func splitRuns[T comparable](values []T, maxRepeats, maxLiterals int, repeats, literals func([]T)) {
	flush := func(pending []T) {
		for run := range slices.Chunk(pending, maxLiterals) {
			literals(run)
		}
	}
	start := 0
	for i := 0; i+minRepeats <= len(values); {
		if values[i] != values[i+2] || values[i] != values[i+1] {
			i++
			continue
		}
		end := i + minRepeats
		for end < len(values) && end-i < maxRepeats && values[end] == values[i] {
			end++
		}
		flush(values[start:i])
		repeats(values[i:end])
		start, i = end, end
	}
	flush(values[start:])
}

func appendByteRuns(out, values []byte) []byte {
	splitRuns(values, maxRepeats, maxLiterals,
		func(run []byte) { out = append(out, byte(len(run)-minRepeats), run[0]) },
		func(run []byte) { out = append(append(out, byte(-len(run))), run...) })
	return out
}

func (s signedness) appendVersion1(out []byte, values []int64) []byte {
	splitRuns(values, maxRepeats, maxLiterals,
		func(run []int64) {
			out = binary.AppendUvarint(append(out, byte(len(run)-minRepeats), 0), s.encode(run[0]))
		},
		func(run []int64) {
			out = append(out, byte(-len(run)))
			for _, x := range run {
				out = binary.AppendUvarint(out, s.encode(x))
			}
		})
	return out
}

// appendVersion2 takes the values in blocks. A block that only rises or only falls is one
// run of deltas. Any other is cut at its repeats if that is the shorter.
func (s signedness) appendVersion2(out []byte, values []int64) []byte {
	var scratch [maxRunLength]uint64
	for block := range slices.Chunk(values, maxRunLength) {
		start := len(out)
		if out = s.appendLiterals(out, block, scratch[:0]); !repeatsMayPay(block, len(out)-start) {
			continue
		}
		whole := len(out)
		splitRuns(block, maxRunLength, maxRunLength,
			func(run []int64) { out = s.appendRepeats(out, run) },
			func(run []int64) { out = s.appendLiterals(out, run, scratch[:0]) })
		if len(out)-whole < whole-start {
			out = append(out[:start], out[whole:]...)
		} else {
			out = out[:whole]
		}
	}
	return out
}

// repeatsMayPay reports whether a fair part of a block, which took size bytes, repeats.
func repeatsMayPay(block []int64, size int) bool {
	repeated := 0
	for i := 1; i < len(block); i++ {
		repeated += vector.Bit(block[i] == block[i-1])
	}
	const fewBytes = 16
	return size > fewBytes && repeated > len(block)/4
}

func appendHeader(out []byte, kind, code, length int) []byte {
	return append(out, byte(kind<<6|code<<1|(length-1)>>8), byte(length-1))
}

func (s signedness) appendRepeats(out []byte, run []int64) []byte {
	const maxShort = 7 + minRepeats
	x := s.encode(run[0])
	if len(run) > maxShort {
		return append(binary.AppendUvarint(appendHeader(out, deltaRun, 0, len(run)), x), 0)
	}
	size := max((bits.Len64(x)+7)/8, 1)
	return appendPacked(append(out, byte((size-1)<<3|(len(run)-minRepeats))), []uint64{x}, 8*size)
}

func (s signedness) appendLiterals(out []byte, run []int64, scratch []uint64) []byte {
	// Some readers take a first step of 0 for a fall, so repeats at the start go ahead of a run of deltas.
	if ahead := slices.IndexFunc(run, func(x int64) bool { return x != run[0] }) - 1; ahead > 0 {
		if _, _, ok := stepsOf(run[ahead:], scratch); ok {
			out, run = s.appendLiterals(out, run[:ahead], scratch), run[ahead:]
		}
	}
	if steps, width, ok := stepsOf(run, scratch); ok {
		code := 0
		if len(steps) > 0 {
			code = widthCode(width)
		}
		out = binary.AppendUvarint(appendHeader(out, deltaRun, code, len(run)), s.encode(run[0]))
		return appendPacked(binary.AppendUvarint(out, signed.encode(run[1]-run[0])), steps, width)
	}
	var all uint64
	for _, x := range run {
		scratch = append(scratch, s.encode(x))
		all |= s.encode(x)
	}
	width := alignedWidth(all)
	return appendPacked(appendHeader(out, directRun, widthCode(width), len(run)), scratch, width)
}

// stepsOf returns the sizes of the steps after the first, if a run goes only one way.
// There are none if all steps are equal.
func stepsOf(run []int64, steps []uint64) (_ []uint64, width int, ok bool) {
	const safe = 1 << 61 // so that no step overflows
	if len(run) < minRepeats || run[0] > safe || run[0] < -safe {
		return nil, 0, false
	}
	first := run[1] - run[0]
	direction, equal := first>>63|1, true
	var all uint64
	for i := 1; i < len(run); i++ {
		step := run[i] - run[i-1]
		if run[i] > safe || run[i] < -safe || step*direction < 0 {
			return nil, 0, false
		}
		steps, all, equal = append(steps, uint64(step*direction)), all|uint64(step*direction), equal && step == first
	}
	if equal {
		return nil, 0, true
	}
	return steps[1:], max(alignedWidth(all), 2), first != 0 // one bit has the code of equal steps
}

// alignedWidth returns a width for x that keeps values within whole bytes, which compress better.
func alignedWidth(x uint64) int {
	width := max(bits.Len64(x), 1)
	if width <= 4 {
		return 1 << bits.Len(uint(width-1))
	}
	return (width + 7) &^ 7
}

// appendPacked takes an aligned width.
func appendPacked(out []byte, values []uint64, width int) []byte {
	if width >= 8 {
		out = slices.Grow(out, len(values)*width/8+8)
		for _, x := range values {
			out = binary.BigEndian.AppendUint64(out, x<<(uint(64-width)&63))[:len(out)+width/8]
		}
		return out
	}
	for i, x := range values {
		bit := i * width % 8
		if bit == 0 {
			out = append(out, 0)
		}
		out[len(out)-1] |= byte(x << (8 - width - bit))
	}
	return out
}
