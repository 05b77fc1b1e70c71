package queen

var directions = [...]square{{-1, -1}, {-1, 0}, {-1, 1}, {0, -1}, {0, 1}, {1, -1}, {1, 0}, {1, 1}}

func (s square) plus(step square) square { return square{s.row + step.row, s.col + step.col} }

func (s square) onBoard() bool { return 1 <= s.row && s.row <= side && 1 <= s.col && s.col <= side }

// searchMoves is queen@1: a breadth-first search over every move she can make.
func searchMoves(from, to square) int {
	var (
		seen  [side + 1][side + 1]bool
		moves [side + 1][side + 1]int
	)
	seen[from.row][from.col] = true
	queue := append(make([]square, 0, side*side), from)
	for i := 0; !seen[to.row][to.col]; i++ {
		at := queue[i]
		for _, step := range directions {
			for next := at.plus(step); next.onBoard(); next = next.plus(step) {
				if !seen[next.row][next.col] {
					seen[next.row][next.col] = true
					moves[next.row][next.col] = moves[at.row][at.col] + 1
					queue = append(queue, next)
				}
			}
		}
	}
	return moves[to.row][to.col]
}
