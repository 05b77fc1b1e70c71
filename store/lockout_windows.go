package store

import (
	"errors"

	"golang.org/x/sys/windows"
)

// lockOut asks whether anyone has a file open. It holds nothing, since Windows itself refuses to replace an open file.
func lockOut(path string) (unlock func(), free bool, err error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, false, err
	}
	handle, err := windows.CreateFile(name, windows.GENERIC_READ, 0, nil, windows.OPEN_EXISTING, 0, 0)
	switch {
	case errors.Is(err, windows.ERROR_SHARING_VIOLATION):
		return func() {}, false, nil
	case errors.Is(err, windows.ERROR_FILE_NOT_FOUND):
		return func() {}, true, nil
	case err != nil:
		return nil, false, err
	}
	return func() {}, true, windows.CloseHandle(handle)
}
