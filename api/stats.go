package api

func (s *Server) statsRoutes() {}
