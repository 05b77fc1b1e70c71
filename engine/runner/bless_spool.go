package runner

import (
	"cmp"
	"encoding/binary"
	"os"
	"slices"

	"pzl/internal/judge"
	"pzl/internal/scratch"
	"pzl/store/model"
)

// answerSpool keeps answers in a file, so that a slow engine keeps no other writer from the archive.
// It takes batches in any order, and gives them back in case order.
type answerSpool struct {
	file    *os.File
	size    int64
	batches []spooledBatch
	large   []model.Result // outputs that have files of their own
	buffer  []byte
}

type spooledBatch struct{ firstNo, offset, size int64 }

func newAnswerSpool() (*answerSpool, error) {
	file, err := scratch.File("answers")
	return &answerSpool{file: file}, err
}

func (s *answerSpool) remove() {
	judge.DiscardOutputs(s.large)
	_ = s.file.Close() // nothing more is read from it
	_ = os.Remove(s.file.Name())
}

// add writes, for each result, its case's identity and then its output's length and bytes, or a negative place among the large ones.
func (s *answerSpool) add(j judge.Judged) error {
	data := s.buffer[:0]
	for i := range j.Results {
		output := j.Results[i].Output
		data = binary.AppendVarint(data, j.Batch.Cases[i].ID)
		if output.Large != nil {
			s.large = append(s.large, model.Result{Output: output})
			data = binary.AppendVarint(data, -int64(len(s.large)))
		} else {
			data = append(binary.AppendVarint(data, int64(len(output.Bytes))), output.Bytes...)
		}
	}
	s.batches = append(s.batches, spooledBatch{j.Batch.Cases[0].No, s.size, int64(len(data))})
	s.buffer, s.size = data, s.size+int64(len(data))
	_, err := s.file.Write(data)
	return err
}

func (s *answerSpool) inCaseOrder(yield func(model.Result, error) bool) {
	slices.SortFunc(s.batches, func(a, b spooledBatch) int { return cmp.Compare(a.firstNo, b.firstNo) })
	for _, batch := range s.batches {
		data := make([]byte, batch.size)
		if _, err := s.file.ReadAt(data, batch.offset); err != nil {
			yield(model.Result{}, err)
			return
		}
		number := func() int64 {
			value, n := binary.Varint(data)
			data = data[n:]
			return value
		}
		for len(data) > 0 {
			answer := model.Result{CaseID: number()}
			size := number()
			if size < 0 {
				answer.Output = s.large[-size-1].Output
			} else {
				answer.Output.Bytes, data = data[:size], data[size:]
			}
			if !yield(answer, nil) {
				return
			}
		}
	}
}
