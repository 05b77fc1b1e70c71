package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/jmoiron/sqlx"

	"pzl/store/model"
)

const (
	// Up to this size a text sits in its row, which spares small cases a digest and an index entry.
	maxInline = 1 << 10
	chunkSize = model.MaxInMemory
)

// cell is a text as a row holds it: inline, in a blob, or absent.
type cell struct {
	present bool
	inline  string
	blob    int64
}

// cellAt reads the pair of columns that hold a cell.
func cellAt(r row, inline, blob int) cell {
	return cell{present: !r.null(inline) || !r.null(blob), inline: r.text(inline), blob: r.integer(blob)}
}

func cellOf(inline, blob field) cell {
	return cell{present: inline.kind != nullKind || blob.kind != nullKind, inline: inline.text, blob: blob.bits}
}

func (c cell) inlineField() field { return text(c.inline).when(c.present && c.blob == 0) }
func (c cell) blobField() field   { return integer(c.blob).nonZero() }

func (t tx) putContent(ctx context.Context, content model.Content) (cell, error) {
	if content.Large == nil {
		return t.putBytes(ctx, content.Bytes)
	}
	file, err := content.Open()
	if err != nil {
		return cell{}, err
	}
	defer file.Close()
	return t.putStream(ctx, file)
}

func (t tx) putBytes(ctx context.Context, data []byte) (cell, error) {
	if len(data) <= maxInline {
		return cell{present: true, inline: string(data)}, nil
	}
	id, err := t.putBlob(ctx, data)
	return cell{present: true, blob: id}, err
}

func (t tx) putStream(ctx context.Context, r io.Reader) (cell, error) {
	head, err := io.ReadAll(io.LimitReader(r, chunkSize+1))
	if err != nil {
		return cell{}, err
	}
	if len(head) <= chunkSize {
		return t.putBytes(ctx, head)
	}
	id, err := t.putChunks(ctx, io.MultiReader(bytes.NewReader(head), r), false)
	return cell{present: true, blob: id}, err
}

func (t tx) putBlob(ctx context.Context, data []byte) (int64, error) {
	if len(data) > chunkSize {
		return t.putChunks(ctx, bytes.NewReader(data), false)
	}
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	ctx = context.WithoutCancel(ctx) // these statements are short, and may number millions
	sum := sha256.Sum256(data)
	digest := hex.EncodeToString(sum[:])
	if id, err := t.findBlob(ctx, digest); id != 0 || err != nil {
		return id, err
	}
	id, err := t.insert(ctx, "INSERT INTO blobs (sha256, size) VALUES (?, ?)", digest, len(data))
	if err != nil {
		return 0, err
	}
	return id, t.exec(ctx, "INSERT INTO chunks (blob_id, seq, data) VALUES (?, 0, ?)", id, data)
}

// putChunks stores a stream whose digest is known only at its end.
func (t tx) putChunks(ctx context.Context, r io.Reader, compress bool) (int64, error) {
	if err := t.exec(ctx, "SAVEPOINT chunks"); err != nil {
		return 0, err
	}
	id, err := t.insert(ctx, "INSERT INTO blobs (size) VALUES (0)")
	if err != nil {
		return 0, err
	}
	hash := sha256.New()
	size, err := t.insertChunks(ctx, id, io.TeeReader(r, hash), compress)
	if err != nil {
		return 0, err
	}
	digest := hex.EncodeToString(hash.Sum(nil))
	known, err := t.findBlob(ctx, digest)
	if err != nil {
		return 0, err
	}
	if known != 0 {
		return known, t.exec(ctx, "ROLLBACK TO chunks; RELEASE chunks")
	}
	if err := t.exec(ctx, "UPDATE blobs SET sha256 = ?, size = ? WHERE id = ?", digest, size, id); err != nil {
		return 0, err
	}
	return id, t.exec(ctx, "RELEASE chunks")
}

// findBlob returns 0 if there is none.
func (t tx) findBlob(ctx context.Context, digest string) (id int64, err error) {
	err = t.GetContext(ctx, &id, "SELECT id FROM blobs WHERE sha256 = ?", digest)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, nil
	}
	return id, err
}

// putProgram stores a program as JSON, so that the blob's digest is the program's. It returns 0 for nil.
func (t tx) putProgram(ctx context.Context, program *model.Program) (int64, error) {
	if program == nil {
		return 0, nil
	}
	encoded, err := json.Marshal(program)
	if err != nil {
		return 0, err
	}
	return t.putBlob(ctx, encoded)
}

func readProgram(ctx context.Context, q queryer, blob int64) (*model.Program, error) {
	var chunks []chunkRow
	if err := sqlx.SelectContext(ctx, q, &chunks, "SELECT data, packed FROM chunks WHERE blob_id = ? ORDER BY seq", blob); err != nil {
		return nil, err
	}
	var encoded []byte
	for _, chunk := range chunks {
		data, err := chunk.unpack()
		if err != nil {
			return nil, err
		}
		encoded = append(encoded, data...)
	}
	var program model.Program
	if err := json.Unmarshal(encoded, &program); err != nil {
		return nil, fmt.Errorf("a kept program %w: %w", ErrDamaged, err)
	}
	return &program, nil
}

// contentSQL selects a cell as one column for contentAt: its bytes, or "size digest" in a BLOB if it is large.
func contentSQL(column string) string {
	return fmt.Sprintf(`coalesce(%[1]s, (SELECT CASE WHEN size <= %[2]d
		THEN (SELECT CAST(data AS TEXT) FROM chunks WHERE blob_id = blobs.id)
		ELSE CAST(size || ' ' || sha256 AS BLOB) END FROM blobs WHERE id = %[1]s_blob))`, column, chunkSize)
}

// arena hands out the bytes of many small texts from few allocations.
type arena struct{ free []byte }

func (a *arena) contentAt(r row, i int) model.Content {
	if reference, ok := r[i].([]byte); ok {
		var large model.Large
		_, _ = fmt.Sscan(string(reference), &large.Size, &large.Digest) // contentSQL wrote both
		return model.Content{Large: &large}
	}
	text := r.text(i)
	if a.free == nil || len(text) > len(a.free) {
		a.free = make([]byte, max(len(text), 8<<10))
	}
	n := copy(a.free, text)
	data := a.free[:n:n]
	a.free = a.free[n:]
	return model.Content{Bytes: data}
}

// OpenContent streams an input, answer or output that this store returned.
func (s *Store) OpenContent(ctx context.Context, content model.Content) io.Reader {
	return openContent(ctx, s.reader, content, s.explain)
}

func openContent(ctx context.Context, q queryer, content model.Content, explain func(error) error) io.Reader {
	if content.Large == nil {
		return bytes.NewReader(content.Bytes)
	}
	return &chunkReader{ctx: ctx, from: q, explain: explain, digest: content.Large.Digest, left: content.Large.Size}
}

type chunkReader struct {
	ctx     context.Context
	from    queryer
	explain func(error) error
	digest  string
	left    int64
	seq     int
	chunk   []byte
}

func (r *chunkReader) Read(p []byte) (int, error) {
	if len(r.chunk) == 0 {
		if r.left <= 0 {
			return 0, io.EOF
		}
		var stored chunkRow
		err := sqlx.GetContext(r.ctx, r.from, &stored,
			"SELECT data, packed FROM chunks JOIN blobs ON id = blob_id WHERE sha256 = ? AND seq = ?", r.digest, r.seq)
		if errors.Is(err, sql.ErrNoRows) {
			return 0, fmt.Errorf("the archive %w: part of a stored file is missing", ErrDamaged)
		} else if err != nil {
			return 0, r.explain(err)
		}
		if r.chunk, err = stored.unpack(); err != nil {
			return 0, err
		}
		r.seq++
		r.left -= int64(len(r.chunk))
	}
	n := copy(p, r.chunk)
	r.chunk = r.chunk[n:]
	return n, nil
}
