package checker

import (
	"path/filepath"
	"strings"

	"pzl/store/model"
)

// File is the absolute path of the program in a --checker flag for which Parse has loaded one.
func File(spec string) (file string, err error) {
	file = strings.TrimSpace(spec)
	if prefix, rest, found := strings.Cut(file, ":"); found && isProgram(model.Method(strings.ToLower(prefix))) {
		if file, _, err = splitPath(strings.TrimSpace(rest)); err != nil {
			return "", err
		}
	}
	return filepath.Abs(file)
}
