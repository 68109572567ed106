"""Statistical models with real parameters."""

from impprob.im.families.base import Family
from impprob.im.families.counts import Multinomial, TwoBinomials
from impprob.im.families.custom import Custom, Distribution
from impprob.im.families.dependence import Autoregression, Correlation
from impprob.im.families.exponential import Binomial, GammaScale, NormalMean, Poisson
from impprob.im.families.gamma import Gamma
from impprob.im.families.linear import LinearRegression, Normal
from impprob.im.families.location import CauchyLocation, Location, Nile
from impprob.im.families.logistic import LogisticRegression
from impprob.im.families.regression import GammaRegression
from impprob.im.families.uniform import DiscreteUniform, LinkedUniform

__all__ = [
    "Autoregression",
    "Binomial",
    "CauchyLocation",
    "Correlation",
    "Custom",
    "DiscreteUniform",
    "Distribution",
    "Family",
    "Gamma",
    "GammaRegression",
    "GammaScale",
    "LinearRegression",
    "LinkedUniform",
    "Location",
    "LogisticRegression",
    "Multinomial",
    "Nile",
    "Normal",
    "NormalMean",
    "Poisson",
    "TwoBinomials",
]
