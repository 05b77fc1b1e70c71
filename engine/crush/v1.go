package crush

import "context"

// plainSolver is crush@1: the rules as they are written.
type plainSolver struct {
	board
	runs []run
}

// run is a maximal line of three or more equal pieces.
type run struct {
	start, step cell
	length      int
}

func (r run) cell(i int) cell { return cell{r.start.row + i*r.step.row, r.start.col + i*r.step.col} }

func (r run) points() int {
	switch r.length {
	case 3:
		return 60
	case 4:
		return 120
	}
	return 180
}

func (s *plainSolver) Solve(_ context.Context, dst, input []byte) ([]byte, error) {
	m, ok := s.load(input)
	if !ok {
		return dst, notACase(input)
	}
	s.exchange(m)
	total := 0
	for s.findRuns() {
		for _, r := range s.runs {
			total += r.points()
		}
		s.removeRuns()
		s.fall()
	}
	return appendAnswer(dst, total), nil
}

func (b *board) exchange(m swap) {
	b.cells[m.a.row][m.a.col], b.cells[m.b.row][m.b.col] = b.at(m.b), b.at(m.a)
}

// findRuns lists the runs and reports whether there are any.
func (s *plainSolver) findRuns() bool {
	s.runs = s.runs[:0]
	for row := range s.rows {
		s.findRunsAlong(cell{row, 0}, cell{0, 1})
	}
	for col := range s.cols {
		s.findRunsAlong(cell{0, col}, cell{1, 0})
	}
	return len(s.runs) > 0
}

func (s *plainSolver) findRunsAlong(start, step cell) {
	for s.holds(start) {
		r := run{start, step, 1}
		for s.holds(r.cell(r.length)) && s.at(r.cell(r.length)) == s.at(start) {
			r.length++
		}
		if r.length >= 3 && s.at(start) != 0 {
			s.runs = append(s.runs, r)
		}
		start = r.cell(r.length)
	}
}

func (s *plainSolver) removeRuns() {
	for _, r := range s.runs {
		for i := range r.length {
			c := r.cell(i)
			s.cells[c.row][c.col] = 0
		}
	}
}

func (b *board) fall() {
	for col := range b.cols {
		lowestFree := b.rows - 1
		for row := b.rows - 1; row >= 0; row-- {
			if piece := b.cells[row][col]; piece != 0 {
				b.cells[row][col] = 0
				b.cells[lowestFree][col] = piece
				lowestFree--
			}
		}
	}
}
