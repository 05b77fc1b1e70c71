package store

import "slices"

// readAhead has read give its rows on another goroutine, a block at a time, while write takes them on this one.
func readAhead(read func(visit func([]field) error) (int64, error), write func([]field) error) (int64, error) {
	const blockFields = 8 << 10
	var (
		width   int
		sum     int64
		readErr error
	)
	full, spare, stopped := make(chan []field, 2), make(chan []field, 4), make(chan struct{})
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
			case <-stopped:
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
	defer func() { // even after a panic, since read holds its connection until it ends
		close(stopped)
		for open := true; open; {
			_, open = <-full
		}
	}()
	for block := range full {
		if len(block) == 0 {
			continue
		}
		for row := range slices.Chunk(block, width) {
			if err := write(row); err != nil {
				return 0, err
			}
		}
		select {
		case spare <- block[:0]:
		default:
		}
	}
	return sum, readErr
}
