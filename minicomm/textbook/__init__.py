"""Each method as it is taught: one short file, in the notation of the standard texts. Start reading here.

    seeing     hough, homography, ransac, kcf
    learning   svm, tfidf, cca, viterbi, ssvm, joint_features, lstm, embedding_loss, tagger, error_queue

A method's file imports NumPy, SciPy and its neighbours, and nothing else. Its tuned twin is in `minicomm.vision` or
`minicomm.learning`, and a test holds the two equal. `minicomm exercise start NAME` lets you write it yourself.
"""
