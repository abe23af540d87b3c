package api

func (s *Server) wechatRoutes() {}
