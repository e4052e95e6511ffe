// In tiles of the normal map: the finest ripple that focuses light.
const FINEST_LENS = 0.012;
