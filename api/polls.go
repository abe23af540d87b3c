package api

func (s *Server) pollRoutes() {}
