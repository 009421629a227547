// Each feature, the detector that it belongs to, and what its sentence is about. After a change, fit the weights again.

// Of a window alone.
FEATURE(Level, Level, Level)           // Its mean.
FEATURE(Rise, Level, Surroundings)     // That, less the median around it.
FEATURE(Extreme, Level, Level)         // Its highest or lowest value.
FEATURE(Shortfall, Level, Swing)       // A highest value that is low, or the reverse.
FEATURE(Wide, Spread, Swing)           // Its standard deviation.
FEATURE(Narrow, Spread, Swing)
FEATURE(Rough, Roughness, Roughness)   // The mean distance of a row from the line through its neighbours.
FEATURE(Smooth, Roughness, Roughness)
FEATURE(Busy, Steps, Roughness)        // The mean step from row to row.
FEATURE(Jump, Steps, Jump)             // The largest.
FEATURE(Season, Season, Season)        // Its mean, less what is usual for its time of day or week.
FEATURE(Surprise, Forecast, Forecast)  // The forecaster's mean miss.

// Of a window among the others.
FEATURE(Shape, Shape, Shape)           // The distance to its nearest match.
FEATURE(Plain, Plain, Shape)
FEATURE(RareShape, KthNeighbour, Shape) // To the nearest of a small sample, which like anomalies are seldom in.
FEATURE(RarePlain, KthNeighbour, Shape)
FEATURE(RelativeShape, Shape, Shape)   // To its nearest match, over that match's own.
FEATURE(RelativePlain, Plain, Shape)
FEATURE(NormalShape, Shape, Shape)     // To its nearest match in the normal rows.
FEATURE(NormalPlain, Plain, Shape)
FEATURE(Larger, Spread, Swing)         // Its standard deviation, over that of its nearest shape.
FEATURE(Smaller, Spread, Swing)
FEATURE(Rougher, Roughness, Roughness) // Likewise.
FEATURE(Smoother, Roughness, Roughness)

// Of a stretch with its own start and end.
FEATURE(Stuck, Stuck, Stuck)
FEATURE(LevelShift, Level, Level)
FEATURE(SpreadShift, Spread, Roughness)
FEATURE(TrendShift, Trend, Trend)
FEATURE(LevelChange, Level, Change) // The start of a shift that lasts for most of the series, to its end.
FEATURE(SpreadChange, Spread, Change)
FEATURE(Outage, Outage, Outage)
