package process

// stockrooms has a place for each supply that keeps files in stock. They are few, since each costs ten
// open files, and a run of many jobs has no idle core to gain from it.
var stockrooms = make(chan struct{}, 2)

// fileSupply gives one launcher's programs their standard files. It opens and closes them while a program runs, and not in between.
type fileSupply struct {
	stocks      bool
	spent, next *standardFiles // either may be nil
}

func (s *fileSupply) take() (*standardFiles, error) {
	taken := s.next
	if taken == nil {
		return newStandardFiles()
	}
	s.next = nil
	return taken, nil
}

// restock is for while a program runs.
func (s *fileSupply) restock() {
	if !s.stocks {
		select {
		case stockrooms <- struct{}{}:
			s.stocks = true
		default:
			return
		}
	}
	s.spent.close()
	s.spent = nil
	s.next, _ = newStandardFiles() // take tries again
}

// giveBack closes a large input at once, or the next program would wait while it is freed.
func (s *fileSupply) giveBack(files *standardFiles) {
	if s.stocks && s.spent == nil && files.areSmall() {
		s.spent = files
	} else {
		files.close()
	}
}

func (s *fileSupply) close() {
	s.spent.close()
	s.next.close()
	if s.stocks {
		<-stockrooms
	}
	*s = fileSupply{}
}
