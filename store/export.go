package store

import (
	"context"
	"io"

	"pzl/store/model"
)

// Export streams a revision into a sink: case by case or, with wholeFiles, as one generic case a file.
func (s *Store) Export(ctx context.Context, revision model.Revision, sink model.CaseSink, wholeFiles bool) error {
	files, err := s.Files(ctx, revision)
	if err != nil {
		return err
	}
	for c, err := range s.Cases(ctx, revision, model.Span{First: 1, Last: revision.Cases}) {
		if err == nil && len(files) > 0 && c.No == files[0].First {
			err, files = sink.File(files[0].File), files[1:]
		}
		if err == nil && wholeFiles {
			err = s.exportFile(ctx, c, sink)
		} else if err == nil {
			err = s.exportCase(ctx, c, sink)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) exportFile(ctx context.Context, c *model.Case, sink model.CaseSink) error {
	var answer io.Reader
	if c.HasAnswer {
		answer = s.OpenContent(ctx, c.Answer)
	}
	return sink.WholeFile(s.OpenContent(ctx, c.Input), answer)
}

func (s *Store) exportCase(ctx context.Context, c *model.Case, sink model.CaseSink) error {
	for _, content := range []*model.Content{&c.Input, &c.Answer} {
		if content.Large != nil { // a very long game
			data, err := io.ReadAll(s.OpenContent(ctx, *content))
			if err != nil {
				return err
			}
			*content = model.Content{Bytes: data}
		}
	}
	return sink.Case(c)
}
