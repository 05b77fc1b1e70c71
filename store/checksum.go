package store

import (
	"encoding/binary"
	"math"

	"github.com/cespare/xxhash/v2"

	"pzl/store/model"
)

// A list's or a run's checksum is the wrapping sum of its rows' hashes, so rows
// may be added in any order. Archives store these sums: the recipe never changes.

func hashCase(no, id, line int64, input, answer cell) int64 {
	return hashWords(uint64(no), uint64(id), uint64(line), input.hash(), answer.hash())
}

func hashResult(r *model.Result, output cell) int64 {
	score := uint64(math.MaxUint64)
	if r.HasScore {
		score = math.Float64bits(r.Score + 0) // adding zero turns -0 into the 0 that SQLite stores
	}
	return hashWords(uint64(r.CaseID), uint64(r.Verdict), score, output.hash())
}

func (c cell) hash() uint64 {
	if !c.present || c.blob != 0 {
		return uint64(c.blob) // the blob's own digest covers its bytes
	}
	return xxhash.Sum64String(c.inline)
}

func hashWords(words ...uint64) int64 {
	buffer := make([]byte, 0, 64)
	for _, word := range words {
		buffer = binary.LittleEndian.AppendUint64(buffer, word)
	}
	return int64(xxhash.Sum64(buffer))
}
