package store

import (
	"context"
	"database/sql/driver"
	"strconv"

	"pzl/store/model"
)

// Features calls visit with each feature of each case that a set has now.
func (s *Store) Features(ctx context.Context, setName string, visit func(caseID int64, feature model.Var)) error {
	return s.scanVars(ctx, "case_features WHERE set_name = ?", setName, visit)
}

// Metrics calls visit with each metric of each of a run's results.
func (s *Store) Metrics(ctx context.Context, run model.Run, visit func(caseID int64, metric model.Var)) error {
	if run.Engine.Builtin {
		return nil
	}
	return s.scanVars(ctx, "run_metrics WHERE run_id = ?", run.ID, visit)
}

func (s *Store) scanVars(ctx context.Context, from string, key driver.Value, visit func(int64, model.Var)) error {
	return s.scan(ctx, "SELECT case_id, name, value FROM "+from, values(key), func(r row) error {
		v := model.Var{Name: r.text(1), Value: r.text(2)}
		switch number := r[2].(type) {
		case int64:
			v.Value = strconv.FormatInt(number, 10)
		case float64:
			v.Value = strconv.FormatFloat(number, 'g', -1, 64)
		}
		visit(r.integer(0), v)
		return nil
	})
}
