/** What StatsAssets.php tells stats.js. `post` is 0 on a page that is no view of any. */
declare const wptallyStats: { api: string; post: number; link: string; failed: string };

/** A post's numbers, as the sidecar sends them. */
interface TallyStats {
  post_id: number;
  views: number;
  likes: number;
  dislikes: number;
  my_reaction?: string | null;
}
