package store

import "slices"

// readAhead has read give its rows on another goroutine, a block at a time, while write takes them on this one.
func readAhead(read func(visit func([]field) error) (int64, error), write func([]field) error) (sum int64, err error) {
	const blockFields = 8 << 10
	var (
		width   int
		readErr error
	)
	full, spare, failed := make(chan []field, 2), make(chan []field, 4), make(chan struct{})
	go func() {
		defer close(full)
		var block []field
		sum, readErr = read(func(row []field) error {
			if width == 0 {
				width = len(row)
			}
			block = append(block, row...)
			if len(block) < blockFields {
				return nil
			}
			full <- block
			select {
			case <-failed:
				block = nil
				return errEnough
			case block = <-spare:
			default:
				block = nil
			}
			return nil
		})
		full <- block
	}()
	for block := range full {
		if err != nil || len(block) == 0 {
			continue
		}
		for row := range slices.Chunk(block, width) {
			if err = write(row); err != nil {
				close(failed)
				break
			}
		}
		select {
		case spare <- block[:0]:
		default:
		}
	}
	if err == nil {
		err = readErr
	}
	return sum, err
}
