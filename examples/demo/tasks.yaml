- id: sum
  desc: Add sum(numbers)
  done: sum([1, 2, 3]) is 6
- id: median
  desc: Add median(numbers)
  done: median([10, 9, 2]) is 9
- id: mean
  desc: Add mean(numbers), built on sum
  done: mean([1, 3]) is 2, and an empty list is refused
  depends: [sum]
- id: summary
  desc: Add summary(numbers), with the mean and the median
  done: summary([1, 2, 6]) has mean 3 and median 2
  depends: [mean, median]
