package api

func (s *Server) serialRoutes() {}
