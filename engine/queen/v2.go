package queen

// closedFormMoves is queen@2: one move along a row, column or diagonal, and otherwise two.
func closedFormMoves(from, to square) int {
	down, across := to.row-from.row, to.col-from.col
	// A product is zero if any factor is, and spares branches that no processor can predict.
	offLine := down * across * (down - across) * (down + across)
	return min(down*down+across*across, 1) + min(offLine*offLine, 1)
}
