"""Uses libraries on its arrays in place, and prints what they leave."""

import inspect
import pickle
import sys

import numpy as np
import pandas as pd
from matplotlib import cbook
from scipy import ndimage, signal
from sklearn.preprocessing import StandardScaler

random = np.random.default_rng(3)
x = np.sin(np.arange(300_000) / 50) + random.normal(size=300_000)
print(sys.argv, __name__, __file__, type(x), pickle.loads(pickle.dumps(np.sort)) is np.sort)
print(inspect.signature(np.histogram), np.sort.__doc__[:60])

smooth = np.zeros_like(x)
ndimage.gaussian_filter(x, 3, output=smooth)
spectrum = np.fft.rfft(smooth.reshape(100, -1))
spectrum.real[:] = 7
print(smooth.sum().hex(), spectrum.sum(), signal.welch(x)[1].max().hex())

rows = np.sort(x).reshape(-1, 3)
random.shuffle(rows)
StandardScaler(copy=False).fit_transform(rows)
print(rows[:2].tolist(), len(np.unique(rows[:, 0])), len(cbook.boxplot_stats(rows[:1000])))

frame = pd.DataFrame(rows, copy=False)
rows[0, 0] = 9
print(frame.iloc[np.exp(rows[:, 0]) > 20].mean().tolist(), frame.iloc[0, 0], np.histogram(frame[1], 4))


class Foreign:
    def __array_function__(self, function, types, args, kwargs):
        return function is np.sort


print(np.sort(Foreign()), type(np.sort(np.ma.masked_less(x, 0))))
sys.exit(3)
