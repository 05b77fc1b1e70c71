// Package sandboxtest has what the sandbox's tests share.
package sandboxtest
