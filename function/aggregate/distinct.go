package aggregate

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
)

func bindApproxDistinct(call function.Call) (*function.Aggregate, error) {
	if err := call.Arity(1, 1); err != nil {
		return nil, err
	}
	return &function.Aggregate{Result: types.BigInt, State: types.Binary, NewAccumulator: func() function.Accumulator {
		return &summaries[sketch, *sketch]{result: func(s *sketch, out *vector.Vector, i int) { out.Ints[i] = s.estimate() }}
	}}, nil
}

const (
	registerBits = 14 // for a standard error of 0.8%
	registers    = 1 << registerBits
	maxExact     = 1024 // so that a state of hashes is shorter than one of registers
)

// sketch counts distinct values: exactly, by their hashes, while they are few, and then
// by Flajolet's HyperLogLog.
type sketch struct {
	hashes []uint64 // sorted
	ranks  []byte   // for each register, the most leading zeros seen, plus 1
}

func (s *sketch) size() int64 { return int64(8*cap(s.hashes) + cap(s.ranks)) }

func (s *sketch) add(v *vector.Vector, i int) { s.addHash(hashRow(v, i)) }

func (s *sketch) addHash(hash uint64) {
	if s.ranks != nil {
		rank := &s.ranks[hash%registers]
		*rank = max(*rank, byte(bits.LeadingZeros64(hash|(registers-1))+1))
	} else if at, found := slices.BinarySearch(s.hashes, hash); !found {
		if s.hashes = slices.Insert(s.hashes, at, hash); len(s.hashes) > maxExact {
			s.useRegisters()
		}
	}
}

func (s *sketch) useRegisters() {
	if s.ranks == nil {
		s.ranks = make([]byte, registers)
	}
	for _, hash := range s.hashes {
		s.addHash(hash)
	}
	s.hashes = nil
}

func (s *sketch) merge(states *vector.Vector, i int) {
	state := states.BytesAt(i)
	if len(state) < registers {
		for hash := range slices.Chunk(state, 8) {
			s.addHash(binary.LittleEndian.Uint64(hash))
		}
		return
	}
	s.useRegisters()
	for r, rank := range state {
		s.ranks[r] = max(s.ranks[r], rank)
	}
}

func (s *sketch) state(out *vector.Vector, i int) {
	state := append(out.Bytes, s.ranks...)
	for _, hash := range s.hashes {
		state = binary.LittleEndian.AppendUint64(state, hash)
	}
	out.SetAppended(i, state)
}

// estimate is Ertl's improved estimator, which needs no table of corrections for small counts.
func (s *sketch) estimate() int64 {
	if s.ranks == nil {
		return int64(len(s.hashes))
	}
	var empty, sum float64
	for _, rank := range s.ranks {
		if rank == 0 {
			empty += 1.0 / registers
		} else {
			sum += 1 / float64(uint64(1)<<rank)
		}
	}
	sum += registers * empty
	for term, weight := empty*empty, float64(registers); term > 0; term, weight = term*term, 2*weight {
		sum += term * weight
	}
	return int64(math.Round(registers * registers / (2 * math.Ln2 * sum)))
}
