package store

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// chunkRow is up to chunkSize bytes of a blob: Data, and then whatever Packed decompresses to.
type chunkRow struct {
	Data   []byte `db:"data"`
	Packed []byte `db:"packed"`
}

// The view case_features reads this much of the start of an input, which may share its blob with an output.
const keptRaw = 1 << 10

var (
	encoder = sync.OnceValues(func() (*zstd.Encoder, error) {
		// Other writers wait while a chunk is compressed, and higher levels gain little on a program's numbers.
		return zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(chunkSize))
	})
	decoder = sync.OnceValues(func() (*zstd.Decoder, error) {
		// A damaged frame may claim any size.
		return zstd.NewReader(nil, zstd.WithDecoderMaxMemory(chunkSize))
	})
)

var errBadChunk = fmt.Errorf("the archive %w: part of a stored file cannot be decompressed", ErrDamaged)

// insertChunks gives a blob its bytes. The views show a text of one chunk, so only a longer one may be compressed.
func (t tx) insertChunks(ctx context.Context, blob int64, r io.Reader, compress bool) (size int64, _ error) {
	var buffer bytes.Buffer
	for seq := 0; ; seq++ {
		buffer.Reset()
		n, err := buffer.ReadFrom(io.LimitReader(r, chunkSize))
		if err != nil || n == 0 {
			return size, err
		}
		size += n
		chunk := chunkRow{Data: buffer.Bytes()}
		if compress {
			if chunk, err = packChunk(chunk.Data); err != nil {
				return 0, err
			}
		}
		err = t.exec(ctx, "INSERT INTO chunks (blob_id, seq, data, packed) VALUES (?, ?, ?, nullif(?, x''))", blob, seq, chunk.Data, chunk.Packed)
		if err != nil {
			return 0, err
		}
	}
}

// packChunk leaves raw what compression would not shorten.
func packChunk(data []byte) (chunkRow, error) {
	compressor, err := encoder()
	if err != nil || len(data) <= keptRaw {
		return chunkRow{Data: data}, err
	}
	packed := compressor.EncodeAll(data[keptRaw:], nil)
	if keptRaw+len(packed) >= len(data) {
		return chunkRow{Data: data}, nil
	}
	return chunkRow{Data: data[:keptRaw], Packed: packed}, nil
}

func (c chunkRow) unpack() ([]byte, error) {
	if len(c.Packed) == 0 {
		return c.Data, nil
	}
	decompressor, err := decoder()
	if err != nil {
		return nil, err
	}
	data, err := decompressor.DecodeAll(c.Packed, c.Data)
	if err != nil {
		return nil, errBadChunk
	}
	return data, nil
}
