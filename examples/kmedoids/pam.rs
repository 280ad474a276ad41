//! Partitioning Around Medoids (Kaufman and Rousseeuw, 1990), on one rank.

use crate::table::Row;

/// Chooses `k` of the rows so that the distances from all rows to the nearest chosen one have a small sum.
pub fn medoids(rows: &[Row], k: usize) -> Vec<Row> {
    let distances: Vec<Vec<f64>> =
        rows.iter().map(|a| rows.iter().map(|b| a.distance(b)).collect()).collect();

    let mut chosen = Vec::new();
    let mut cost = f64::INFINITY;
    for _ in 0..k {
        let (row, with_row) = best_addition(&distances, &chosen);
        chosen.push(row);
        cost = with_row;
    }
    // A swap is the removal of one medoid and then the best addition. Take the best swap while any helps.
    loop {
        let swaps = (0..k).map(|place| {
            let mut others = chosen.clone();
            others.remove(place);
            (place, best_addition(&distances, &others))
        });
        match swaps.min_by(|(_, (_, a)), (_, (_, b))| a.total_cmp(b)) {
            Some((place, (row, swapped))) if swapped < cost => {
                (chosen[place], cost) = (row, swapped)
            }
            _ => break,
        }
    }
    chosen.sort_unstable();
    chosen.into_iter().map(|index| rows[index].clone()).collect()
}

/// The row whose joining `chosen` gives the least total distance, and that total.
fn best_addition(distances: &[Vec<f64>], chosen: &[usize]) -> (usize, f64) {
    let to_nearest =
        |from: &Vec<f64>| chosen.iter().map(|&medoid| from[medoid]).fold(f64::INFINITY, f64::min);
    let nearest: Vec<f64> = distances.iter().map(to_nearest).collect();
    let total = |to_row: &[f64]| to_row.iter().zip(&nearest).map(|(new, old)| new.min(*old)).sum();
    (0..distances.len())
        .filter(|row| !chosen.contains(row))
        .map(|row| (row, total(&distances[row])))
        .min_by(|(_, a), (_, b)| f64::total_cmp(a, b))
        .expect("k is at most the number of rows")
}
