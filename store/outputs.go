package store

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"

	"pzl/store/model"
)

// largeOutputs has the size and digest of each output of several chunks.
type largeOutputs map[*model.Result]model.Large

// digestLargeOutputs comes before the transaction, since other writers wait for all that is done in one.
func digestLargeOutputs(batches [][]model.Result) (largeOutputs, error) {
	outputs := make(largeOutputs)
	for _, results := range batches {
		for i := range results {
			if r := &results[i]; r.Output.Size() > chunkSize {
				large, err := digestOf(r.Output)
				if err != nil {
					return nil, err
				}
				outputs[r] = large
			}
		}
	}
	return outputs, nil
}

func digestOf(content model.Content) (model.Large, error) {
	file, err := content.Open()
	if err != nil {
		return model.Large{}, err
	}
	defer file.Close()
	hash := sha256.New()
	size, err := io.Copy(hash, file)
	return model.Large{Size: size, Digest: hex.EncodeToString(hash.Sum(nil))}, err
}

// putOutput is putContent, but compresses a large one: each version may have its own, and few are ever read.
func (t tx) putOutput(ctx context.Context, r *model.Result, outputs largeOutputs) (cell, error) {
	large := outputs[r]
	if large.Size <= chunkSize {
		return t.putContent(ctx, r.Output)
	}
	if id, err := t.findBlob(ctx, large.Digest); id != 0 || err != nil {
		return cell{present: true, blob: id}, err
	}
	file, err := r.Output.Open()
	if err != nil {
		return cell{}, err
	}
	defer file.Close()
	id, err := t.insert(ctx, "INSERT INTO blobs (sha256, size) VALUES (?, ?)", large.Digest, large.Size)
	if err != nil {
		return cell{}, err
	}
	size, err := t.insertChunks(ctx, id, file, true)
	if err == nil && size != large.Size {
		err = fmt.Errorf("the output of case %d changed while it was being recorded", r.CaseNo)
	}
	return cell{present: true, blob: id}, err
}
