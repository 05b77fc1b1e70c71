package main

func Example() {
	main()
	// Output:
	// scan@2 against scan@1 on 3 cases: better
	// fixed case 2 (negative.in)
	// scan@1 on negative.in: WA: line 1, token 1: expected "-2", found "0"
}
