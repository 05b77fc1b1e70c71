package console

import (
	"database/sql/driver"
	"fmt"
	"iter"
	"slices"

	"pzl/internal/ui/table"
)

// Rows lists what a query found.
func (out *Console) Rows(names []string, rows iter.Seq2[[]driver.Value, error], options table.Options) error {
	return table.Write(out, options, queryColumns(names, options.Format), rows)
}

func queryColumns(names []string, format table.Format) []table.Column[[]driver.Value] {
	columns := make([]table.Column[[]driver.Value], len(names))
	var used []string
	for i, name := range names {
		// A column needs a name to be shown, and in JSON a second of the same name would hide the first.
		for n := 2; name == "" || format == table.JSON && slices.Contains(used, name); n++ {
			name = fmt.Sprintf("%s_%d", names[i], n)
		}
		used = append(used, name)
		columns[i] = table.Column[[]driver.Value]{Key: name, Title: name, Value: func(row []driver.Value) table.Value { return sqlValue(row[i]) }}
	}
	return columns
}

func sqlValue(value driver.Value) table.Value {
	switch value := value.(type) {
	case int64:
		return table.Int(value)
	case float64:
		return table.Float(value)
	case string:
		return table.Text(value)
	case []byte:
		return table.Text(string(value))
	default:
		return table.Null
	}
}
