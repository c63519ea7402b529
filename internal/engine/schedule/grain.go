package schedule

// EstimateGrain is the Script's Grain for a start estimate. It makes a far one up to
// a hundredth late, and its cost grow with the logarithm of the wait.
const EstimateGrain = 0.01
