"""`eval fit`: fits the weights of `explore`, and scores them on repositories held out."""
