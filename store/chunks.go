package store

import (
	"fmt"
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
