// Package standin is the command that a tester starts in the belief that it is the solution.
//
// It hands its standard input and output to pzl, which joins them to a solution of its own starting, and it ends
// when pzl says so. So the solution has its own limits, measurements and stderr, and nothing in a pipe is lost when
// the tester kills its child.
//
// Like the launcher, it is pzl's own executable, taken over by this package's init, and so imports next to nothing.
package standin

// Flag is the first argument that makes the executable a stand-in. The second is the folder of pzl's socket.
const Flag = "pzl-stand-in"

// Protocol is no real one. A sandbox, which allows no other socket, answers a request for it with one that leads to pzl.
const Protocol = 0x707a6c

// Socket is the socket's name in that folder.
const Socket = "socket"
