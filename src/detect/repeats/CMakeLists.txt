oddnote_module(repeats USES core io dsp align linalg)
