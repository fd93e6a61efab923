;;; join.play, for CLIPS 6.4. Each pattern of `ask` is joined on a variable that is already bound.

(defglobal ?*size* = 0 ?*n-outings* = 0 ?*n-checksum* = 0)

(deftemplate person (slot id))
(deftemplate turn (slot k))
(deftemplate lives (slot who) (slot town))
(deftemplate friend (slot who) (slot whom))
(deftemplate fan (slot who) (slot band))
(deftemplate plays (slot band) (slot town))
(deftemplate asks (slot who) (slot whom) (slot band))

(deffunction pick (?among ?x)
  (integer (* ?among (/ (+ (mod (* (+ ?x 309017) (+ ?x 309017)) 1000003) 0.5) 1000003))))

(defrule turns (declare (salience 5)) (turn (k ?k&:(< ?k 7)))
  => (assert (turn (k (+ ?k 1)))))
(defrule people (declare (salience 4)) (person (id ?a&:(< (+ ?a 1) ?*size*)))
  => (assert (person (id (+ ?a 1)))))
(defrule homes (declare (salience 3)) (person (id ?a))
  => (assert (lives (who ?a) (town (pick 64 ?a)))))
(defrule tours (declare (salience 2)) (person (id ?band&:(< ?band 500))) (turn (k ?k))
  => (assert (plays (band ?band) (town (pick 64 (+ (* 24 ?band) ?k))))))
(defrule ties (declare (salience 1)) (person (id ?a)) (turn (k ?k))
  => (assert (friend (who ?a) (whom (pick ?*size* (+ (* 24 ?a) ?k 8))))
             (fan (who ?a) (band (pick 500 (+ (* 24 ?a) ?k 16))))))

(defrule ask (lives (who ?a) (town ?town)) (friend (who ?a) (whom ?b))
  (fan (who ?b) (band ?band)) (plays (band ?band) (town ?town))
  => (assert (asks (who ?a) (whom ?b) (band ?band))))

(deffunction setup (?n) (reset) (bind ?*size* ?n))
(deffunction cycles (?k)
  (assert (turn (k 0)) (person (id 0)))
  (run)
  (do-for-all-facts ((?f asks)) TRUE
    (bind ?*n-outings* (+ ?*n-outings* 1))
    (bind ?*n-checksum* (+ ?*n-checksum* (* (+ ?f:who (* 7 ?f:whom)) (+ ?f:band 1))))))
