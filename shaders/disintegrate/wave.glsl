// A cheap stand-in for a sine of period 1, made of parabolas.
float wave(float x)
{
    x = fract(x) - 0.5;
    return x * (8.0 - 16.0 * abs(x));
}
