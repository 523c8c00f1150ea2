from coufc.read.files import read_dataset


def read_by_id(files, **options):
    dataset = read_dataset(files, **options)
    return dataset.take(dataset.id_order())
