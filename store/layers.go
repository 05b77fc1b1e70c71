package store

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/jmoiron/sqlx"

	"pzl/store/model"
)

// layers keeps what a package declared apart from what the user chose, so that
// a later import can bring new declarations without undoing the choices.
type layers struct {
	Declared model.Settings
	Chosen   model.Choices
}

func (l *layers) inForce() model.Settings { return l.Declared.With(l.Chosen) }

// judging leaves out the settings that bear on no result.
func (l *layers) judging() model.Settings {
	settings := l.inForce()
	settings.RankBy, settings.Features, settings.Vetting = "", nil, nil
	return settings
}

// programs finds each place that holds a program, by its role. Archives store the roles.
// It first copies what it points into, so that a write there reaches no caller's settings.
func (l *layers) programs() map[string]**model.Program {
	declared, chosen := &l.Declared, &l.Chosen
	places := map[string]**model.Program{"declared checker": &declared.Checker.Program, "declared interactor": &declared.Interactor.Program}
	if declared.Scoring != nil {
		declared.Scoring = new(*declared.Scoring)
		places["declared grader"] = &declared.Scoring.Grader
	}
	declared.Included = slices.Clone(declared.Included)
	for i := range declared.Included {
		places[fmt.Sprint("declared included ", i)] = &declared.Included[i]
	}
	if declared.Vetting != nil {
		declared.Vetting = new(*declared.Vetting)
		places["declared examples"] = &declared.Vetting.Examples
		declared.Vetting.Validators = slices.Clone(declared.Vetting.Validators)
		for i := range declared.Vetting.Validators {
			places[fmt.Sprint("declared validator ", i)] = &declared.Vetting.Validators[i].Program
		}
	}
	if chosen.Validators != nil {
		chosen.Validators = new(slices.Clone(*chosen.Validators))
		for i := range *chosen.Validators {
			places[fmt.Sprint("chosen validator ", i)] = &(*chosen.Validators)[i].Program
		}
	}
	for role, checker := range map[string]**model.Checker{"chosen checker": &chosen.Checker, "chosen interactor": &chosen.Interactor} {
		if *checker != nil {
			*checker = new(**checker)
			places[role] = &(*checker).Program
		}
	}
	maps.DeleteFunc(places, func(_ string, place **model.Program) bool { return *place == nil })
	return places
}

// detachPrograms takes the programs out, by role, and leaves their names behind.
func (l *layers) detachPrograms() map[string]*model.Program {
	programs := make(map[string]*model.Program)
	for role, place := range l.programs() {
		programs[role], *place = *place, &model.Program{Language: (*place).Language, Main: (*place).Main}
	}
	return programs
}

func (t tx) putRevisionPrograms(ctx context.Context, revisionID int64, programs map[string]*model.Program) error {
	if err := t.exec(ctx, "DELETE FROM revision_programs WHERE revision_id = ?", revisionID); err != nil {
		return err
	}
	for _, role := range slices.Sorted(maps.Keys(programs)) {
		blob, err := t.putProgram(ctx, programs[role])
		if err != nil {
			return err
		}
		if err := t.exec(ctx, "INSERT INTO revision_programs (revision_id, role, program) VALUES (?, ?, ?)", revisionID, role, blob); err != nil {
			return err
		}
	}
	return nil
}

// layers returns the row's settings with their programs in full.
func (r revisionRow) layers(ctx context.Context, q queryer) (l layers, err error) {
	l = layers{r.Declared.value, r.Chosen.value}
	for role, place := range l.programs() {
		var blob int64
		if err := sqlx.GetContext(ctx, q, &blob, "SELECT program FROM revision_programs WHERE revision_id = ? AND role = ?", r.ID, role); err != nil {
			return l, fmt.Errorf("reading the %s of %s: %w", role, r.SetName, err)
		}
		if *place, err = readProgram(ctx, q, blob); err != nil {
			return l, err
		}
	}
	return l, nil
}

func encode[T layers | model.Settings](settings T) []byte {
	encoded, _ := json.Marshal(settings) //nolint:errchkjson // the importer lets no infinity or NaN into them
	return encoded
}
