"""Tests many groups at once, each against all the questions outside it."""

import numpy as np

from drop_dash.stats.intervals import cells_of


class GroupTest:
    def __init__(self, values: np.ndarray, clusters: np.ndarray) -> None:
        self.clusters = clusters
        self.residuals = values - values.mean()
        self.sizes = np.bincount(clusters).astype(float)
        self.sums = np.bincount(clusters, self.residuals)
        squares = (self.residuals**2).sum()
        self.variance = squares / len(values)
        # The covariance of two questions that share a cluster, pooled over the whole run.
        pairs = (self.sizes * (self.sizes - 1)).sum()
        self.covariance = float(np.clip(((self.sums**2).sum() - squares) / max(pairs, 1), 0, self.variance))

    def against_rest(self, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Per group code: n, t and the one-sided p of its mean less the rest's. p is NaN within one cluster.

        The difference is sum(w y), with w = 1/n inside the group and -1/m outside. Its variance is the larger
        of two. The cluster-robust one fails where a small group happens to have one score throughout; the
        one from the run's pooled variance and covariance fails where a group varies more than the run.
        """
        from scipy.special import stdtr

        cell, group, cluster = cells_of(groups, self.clusters)
        count, total = np.bincount(cell), np.bincount(cell, self.residuals)
        size, cluster_total = self.sizes[cluster], self.sums[cluster]
        n = np.bincount(group, count)
        m = len(groups) - n
        with np.errstate(divide="ignore", invalid="ignore"):
            inside = np.bincount(group, total) / n
            outside = -inside * n / m
            # Both sums over clusters: first as if no cluster touched the group, then corrected for those that do.
            untouched = (cluster_total - size * outside[group]) / m[group]
            touched = (
                untouched - (total - count * outside[group]) / m[group] - (total - count * inside[group]) / n[group]
            )
            robust = (
                self.sums @ self.sums - 2 * outside * (self.sums @ self.sizes) + outside**2 * (self.sizes @ self.sizes)
            ) / m**2
            robust += np.bincount(group, touched**2 - untouched**2)
            weight = count / n[group] - (size - count) / m[group]
            weights = (self.sizes @ self.sizes) / m**2 + np.bincount(group, weight**2 - (size / m[group]) ** 2)
            pooled = (self.variance - self.covariance) * (1 / n + 1 / m) + self.covariance * weights
            # The side with fewer clusters sets the degrees of freedom.
            clusters_outside = np.count_nonzero(self.sizes) - np.bincount(group, count == size)
            min_cluster_count = np.minimum(np.bincount(group), clusters_outside)
            freedom = min_cluster_count - 1
            t = (inside - outside) / np.sqrt(np.maximum(robust * min_cluster_count / freedom, pooled))
        return n, t, np.where(freedom > 0, stdtr(np.maximum(freedom, 1), -np.abs(t)), np.nan)
