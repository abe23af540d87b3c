package points

// ForgetPositions stands for the second after which they lapse.
func (s *Store) ForgetPositions() { s.field.Forget(struct{}{}) }
